/* Precompiled, since reading these would take most of each file's build. */
#include <adwaita.h>
#include <gtksourceview/gtksource.h>
