/* loopscope-gui, which `loopscope` starts when it is given no subcommand. */
#include "app/gui/application.h"

int main(int argc, char **argv) {
  g_set_application_name("Loopscope");
  g_autoptr(LsApplication) application = ls_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}
