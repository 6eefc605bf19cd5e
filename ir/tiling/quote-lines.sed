# Turns C files that will be joined into one into string literals, a line each.
/^#pragma once/d
/^#include "/d
s/[\\"]/\\&/g
s/.*/"&",/
