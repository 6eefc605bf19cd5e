# The hook travels inside the command, so that it needs no place of its own once installed.
record_resources = import('gnome').compile_resources('record-resources', 'record.gresource.xml')
