ir_tests += {
}
