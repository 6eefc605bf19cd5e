<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/loopscope/lessons">
    <file>01-loops-and-blocks.md</file>
    <file>02-split-and-tails.md</file>
    <file>03-reorder-and-locality.md</file>
    <file>04-tiling.md</file>
    <file>05-attach-points.md</file>
    <file>06-inlining.md</file>
    <file>07-reading-a-refusal.md</file>
    <file>08-caches-and-scopes.md</file>
    <file>09-reductions.md</file>
    <file>10-mixed-precision.md</file>
    <file>11-threads-and-races.md</file>
    <file>12-tensorize.md</file>
    <file>13-fusion.md</file>
    <file>14-auto-tiling.md</file>
    <file>15-stages.md</file>
    <file>16-workspaces.md</file>
  </gresource>
</gresources>
