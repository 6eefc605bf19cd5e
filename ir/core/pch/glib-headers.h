/* Precompiled, since reading it would take a quarter of each file's build. */
#include <gio/gio.h>
