# Only scripts/bench builds these.
shared_module('probe', files('probe.c'), dependencies: render_dep, build_by_default: false)
executable('sweep', files('sweep.c'), dependencies: ir_dep, build_by_default: false)
