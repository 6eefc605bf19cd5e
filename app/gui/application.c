#include "app/gui/application.h"

#include "app/gui/bare-display.h"
#include "app/gui/screenshot.h"
#include "app/gui/support.h"
#include "app/gui/warm-up.h"
#include "app/gui/window/window.h"

#define EXIT_USAGE 2

struct _LsApplication {
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE(LsApplication, ls_application, ADW_TYPE_APPLICATION)

static void activate_about(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                           void *self) {
  adw_show_about_window(gtk_application_get_active_window(self), "application-name", "Loopscope",
                        "application-icon", LS_APPLICATION_ID, "version", LS_VERSION, "comments",
                        "A debugger for tensor-compiler schedules. It shows each step as a diff "
                        "and as a graph, why a step failed, and a fix that has been replayed.",
                        NULL);
}

static void activate_new_window(GSimpleAction *action G_GNUC_UNUSED,
                                GVariant *parameter G_GNUC_UNUSED, void *self) {
  LsWindow *window = ls_window_new(self);
  ls_window_use_memory(window, NULL);
  gtk_window_present(GTK_WINDOW(window));
}

/* Each window is asked, since it may have edits to save. */
static void activate_quit(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                          void *self) {
  g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(self));
  for (GList *link = windows; link; link = link->next)
    gtk_window_close(link->data);
}

static void add_actions(LsApplication *self) {
  static const GActionEntry entries[] = {
      {.name = "about", .activate = activate_about},
      {.name = "new-window", .activate = activate_new_window},
      {.name = "quit", .activate = activate_quit},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
  g_autoptr(GPropertyAction) style =
      g_property_action_new("style", adw_style_manager_get_default(), "color-scheme");
  g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(style));
}

/* These work wherever the focus is. Keys that a text field may want are in window.ui. */
static void add_accelerators(GtkApplication *application) {
  static const struct {
    const char *action, *key;
  } accelerators[] = {
      {"app.new-window", "<Control>n"},
      {"app.quit", "<Control>q"},
      {"window.close", "<Control>w"},
      {"win.open", "<Control>o"},
      {"win.open-folder", "<Control><Shift>o"},
      {"win.new::tvmscript", "<Control>t"},
      {"win.commands", "<Control>p"},
      {"win.focus-script", "<Control>e"},
      {"win.focus-view", "<Control>l"},
      {"win.save", "<Control>s"},
      {"win.save-as", "<Control><Shift>s"},
      {"win.advance(-1)", "<Alt>Left"},
      {"win.advance(1)", "<Alt>Right"},
      {"win.first-step", "<Alt>Home"},
      {"win.last-step", "<Alt>End"},
      {"win.filter", "<Control>f"},
      {"win.view::diff", "<Control>1"},
      {"win.view::graph", "<Control>2"},
      {"win.view::tiles", "<Control>3"},
      {"win.view::code", "<Control>4"},
      {"win.view::match", "<Control>5"},
      {"win.next-problem", "F8"},
      {"win.problems", "F9"},
      {"win.shortcuts", "<Control>question"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(accelerators); i++)
    gtk_application_set_accels_for_action(application, accelerators[i].action,
                                          (const char *[]){accelerators[i].key, NULL});
}

static void ls_application_startup(GApplication *application) {
  gtk_init();
  GThread *font_loader = ls_preload_fonts();
  G_APPLICATION_CLASS(ls_application_parent_class)->startup(application);
  gtk_source_init();
  ls_preload_icons();
  ls_do_without_compositor(gdk_display_get_default());
  gtk_window_set_default_icon_name(LS_APPLICATION_ID);
  add_actions(LS_APPLICATION(application));
  add_accelerators(GTK_APPLICATION(application));
  ls_adopt_fonts(font_loader);
}

G_GNUC_PRINTF(1, 2) static int fail(const char *format, ...) {
  va_list args;
  va_start(args, format);
  g_autofree char *message = g_strdup_vprintf(format, args);
  va_end(args);
  g_printerr("loopscope: %s\n", message);
  return EXIT_USAGE;
}

static int take_screenshot(LsWindow *window, int step, const char *path) {
  ls_window_settle(GTK_WINDOW(window));
  LsDocument *document = ls_window_get_document(window);
  const char *failure = ls_script_get_failure(ls_document_get_script(document));
  g_autoptr(GError) error = NULL;
  if (!failure && step >= 0 && ls_document_get_step(document) != step)
    return fail("there is no step %d", step);
  if (!ls_window_save_png(GTK_WINDOW(window), path, &error))
    return fail("%s", error->message);
  return failure ? fail("%s", failure) : EXIT_SUCCESS;
}

static gboolean set_up_tiles(LsExplorer *explorer, GVariantDict *options, GError **error) {
  const char *machine, *text;
  if (g_variant_dict_lookup(options, "flags", "^&ay", &text)) {
    g_autoptr(LsArena) arena = ls_arena_new();
    LsDiags diags = {0};
    LsFlags flags = ls_flags_parse(arena, "--flags", text, &diags);
    LS_EACH (diag, diags)
      g_printerr("loopscope: %s: %s\n", ls_severity_name(diag->severity), diag->message);
    ls_explorer_set_flags(explorer, &flags);
  }
  if (g_variant_dict_contains(options, "compile"))
    ls_explorer_compile_next_input(explorer, g_variant_dict_contains(options, "step"));
  return !g_variant_dict_lookup(options, "machine", "^&ay", &machine) ||
         ls_explorer_set_machine(explorer, machine, error);
}

static int ls_application_command_line(GApplication *application,
                                       GApplicationCommandLine *command_line) {
  int step = -1;
  GVariantDict *options = g_application_command_line_get_options_dict(command_line);
  const char *view = NULL, *screenshot = NULL, *trace = NULL, *other = NULL;
  g_autofree const char **paths = NULL;
  g_variant_dict_lookup(options, "step", "i", &step);
  g_variant_dict_lookup(options, "view", "&s", &view);
  g_variant_dict_lookup(options, "screenshot", "^&ay", &screenshot);
  g_variant_dict_lookup(options, "compare", "^&ay", &other);
  g_variant_dict_lookup(options, "trace", "^&ay", &trace);
  g_variant_dict_lookup(options, G_OPTION_REMAINING, "^a&ay", &paths);
  const char *course = NULL, *lesson = NULL;
  g_variant_dict_lookup(options, "course", "^&ay", &course);
  g_variant_dict_lookup(options, "lesson", "&s", &lesson);
  if (paths && (course || lesson))
    return fail("a window opens a PATH or a lesson, not both");
  if (paths && paths[1])
    return fail("a window opens one PATH; name a second with --compare");
  if (screenshot)
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);

  LsWindow *window = ls_window_new(GTK_APPLICATION(application));
  if (view && !ls_window_show_view(window, view)) {
    gtk_window_destroy(GTK_WINDOW(window));
    return fail("there is no view called `%s`; there are diff, graph, tiles, code and match", view);
  }
  if (!screenshot) /* which is to look the same for everyone */
    ls_window_use_memory(window, paths ? paths[0] : NULL);
  g_autoptr(GError) error = NULL;
  if (!set_up_tiles(ls_window_get_explorer(window), options, &error)) {
    gtk_window_destroy(GTK_WINDOW(window));
    return fail("%s", error->message);
  }
  ls_document_set_opening_step(ls_window_get_document(window), step);
  if (g_variant_dict_contains(options, "lower"))
    g_action_group_activate_action(G_ACTION_GROUP(window), "lower", NULL);
  if ((course || lesson) && !ls_window_open_course(window, course, lesson, &error)) {
    gtk_window_destroy(GTK_WINDOW(window));
    return fail("%s", error->message);
  }
  if (other)
    ls_browser_compare_with(ls_window_get_browser(window), other);
  if (paths)
    ls_window_open(window, paths[0], trace);
  gtk_window_present(GTK_WINDOW(window));
  if (!screenshot)
    return EXIT_SUCCESS;
  int status = take_screenshot(window, step, screenshot);
  gtk_window_destroy(GTK_WINDOW(window));
  return status;
}

static void ls_application_class_init(LsApplicationClass *klass) {
  G_APPLICATION_CLASS(klass)->startup = ls_application_startup;
  G_APPLICATION_CLASS(klass)->command_line = ls_application_command_line;
}

static void ls_application_init(LsApplication *self) {
  static const GOptionEntry options[] = {
      {"step", 0, 0, G_OPTION_ARG_INT, NULL, "Start at this step", "N"},
      {"view", 0, 0, G_OPTION_ARG_STRING, NULL, "Start in this view",
       "diff|graph|tiles|code|match"},
      {"screenshot", 0, 0, G_OPTION_ARG_FILENAME, NULL, "Save the window and exit", "OUT.png"},
      {"trace", 0, 0, G_OPTION_ARG_FILENAME, NULL, "Apply this trace to the input", "FILE"},
      {"compare", 0, 0, G_OPTION_ARG_FILENAME, NULL, "Compare each step with this input's", "PATH"},
      {"lower", 0, 0, G_OPTION_ARG_NONE, NULL, "Add the lowering passes as steps", NULL},
      {"compile", 0, 0, G_OPTION_ARG_NONE, NULL, "Turn on Fuse and Tile", NULL},
      {"flags", 0, 0, G_OPTION_ARG_FILENAME, NULL, "Use these, not AUTOFUSE_DFX_FLAGS", "FLAGS"},
      {"machine", 0, 0, G_OPTION_ARG_FILENAME, NULL, "Model costs for this machine",
       "host|ascend910b3|FILE"},
      {"lesson", 0, 0, G_OPTION_ARG_STRING, NULL, "Open this lesson", "NAME|NUMBER"},
      {"course", 0, 0, G_OPTION_ARG_FILENAME, NULL, "Open a folder of lessons", "FOLDER"},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, "[PATH]"},
      G_OPTION_ENTRY_NULL,
  };
  g_application_add_main_option_entries(G_APPLICATION(self), options);
}

/* Each command gets a process of its own, as in a terminal, with its own input and exit status. */
LsApplication *ls_application_new(void) {
  ls_do_without_session_bus();
  return g_object_new(LS_TYPE_APPLICATION, "application-id", LS_APPLICATION_ID, "flags",
                      G_APPLICATION_HANDLES_COMMAND_LINE | G_APPLICATION_NON_UNIQUE, NULL);
}
