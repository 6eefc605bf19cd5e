/* loopscope-gui, which `loopscope` starts when it is given no subcommand. */
#include "app/gui/application.h"
#include "ir/core/process.h"

int main(int argc, char **argv) {
  ls_process_prepare();
  g_set_application_name("Loopscope");
  g_autoptr(LsApplication) application = ls_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}
