/* clang-tidy reads this first. GLib gives every class six inline functions for g_autoptr(), and to
 * analyse those of GIO and GTK would take a third of the time. Declaring them is enough. */
#include <glib.h>

#undef _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS
#define _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS(Type, Parent, cleanup)                                  \
  typedef Type *_GLIB_AUTOPTR_TYPENAME(Type);                                                      \
  void _GLIB_AUTOPTR_FUNC_NAME(Type)(Type **);
