<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/loopscope/Loopscope">
    <file>author/attach-bar.ui</file>
    <file>author/attach-button.ui</file>
    <file>author/attach-marks.ui</file>
    <file>author/command-palette.ui</file>
    <file>author/command-row.ui</file>
    <file>author/move-form.ui</file>
    <file>author/move-menu.ui</file>
    <file>author/move-row.ui</file>
    <file>author/preview-card.ui</file>
    <file>author/workbench.ui</file>
    <file>browse/find-bar.ui</file>
    <file>browse/function-filter.ui</file>
    <file>browse/name-row.ui</file>
    <file>browse/step-notes.ui</file>
    <file>code-view.ui</file>
    <file>course/course-page.ui</file>
    <file>course/figure-view.ui</file>
    <file>course/lesson-card.ui</file>
    <file>course/lesson-pane.ui</file>
    <file>diff/diff-canvas.ui</file>
    <file>diff/diff-view.ui</file>
    <file>graph/graph-canvas.ui</file>
    <file>graph/graph-view.ui</file>
    <file>graph/kernel-panel.ui</file>
    <file>graph/overview.ui</file>
    <file>match/inspector.ui</file>
    <file>match/match-view.ui</file>
    <file>memory/recovery-bar.ui</file>
    <file>problems/edited-text.ui</file>
    <file>problems/fix-row.ui</file>
    <file>problems/problem-card.ui</file>
    <file>problems/problems.ui</file>
    <file>script-pane.ui</file>
    <file>steps/step-list.ui</file>
    <file>steps/step-row.ui</file>
    <file>tiles/decision-row.ui</file>
    <file>tiles/factor-pane.ui</file>
    <file>tiles/factor-row.ui</file>
    <file>tiles/figure.ui</file>
    <file>tiles/flags-popover.ui</file>
    <file>tiles/fusion-pane.ui</file>
    <file>tiles/grid-pane.ui</file>
    <file>tiles/pick-row.ui</file>
    <file>tiles/plot-pane.ui</file>
    <file>tiles/program-pane.ui</file>
    <file>tiles/tiles-view.ui</file>
    <file>window/example-card.ui</file>
    <file>window/shortcuts.ui</file>
    <file>window/status-bar.ui</file>
    <file>window/welcome.ui</file>
    <file>window/window.ui</file>
    <file>style.css</file>
    <file>style-dark.css</file>
  </gresource>
  <gresource prefix="/org/loopscope/Loopscope/icons/scalable/actions">
    <file alias="ls-code-symbolic.svg">icons/ls-code-symbolic.svg</file>
    <file alias="ls-diff-symbolic.svg">icons/ls-diff-symbolic.svg</file>
    <file alias="ls-differs-symbolic.svg">icons/ls-differs-symbolic.svg</file>
    <file alias="ls-error-symbolic.svg">icons/ls-error-symbolic.svg</file>
    <file alias="ls-fold-symbolic.svg">icons/ls-fold-symbolic.svg</file>
    <file alias="ls-graph-symbolic.svg">icons/ls-graph-symbolic.svg</file>
    <file alias="ls-match-symbolic.svg">icons/ls-match-symbolic.svg</file>
    <file alias="ls-open-goal-symbolic.svg">icons/ls-open-goal-symbolic.svg</file>
    <file alias="ls-neighbours-symbolic.svg">icons/ls-neighbours-symbolic.svg</file>
    <file alias="ls-proved-symbolic.svg">icons/ls-proved-symbolic.svg</file>
    <file alias="ls-tiles-symbolic.svg">icons/ls-tiles-symbolic.svg</file>
    <file alias="org.loopscope.Loopscope.svg">icons/org.loopscope.Loopscope.svg</file>
  </gresource>
  <gresource prefix="/org/loopscope/Loopscope/examples">
    <file alias="attach-output.py">schedules/attach-output.py</file>
    <file alias="blur.py">schedules/blur.py</file>
    <file alias="gpu-transpose.py">schedules/gpu-transpose.py</file>
    <file alias="matmul.py">schedules/matmul.py</file>
    <file alias="ragged-rows.py">schedules/ragged-rows.py</file>
    <file alias="softmax.py">schedules/softmax.py</file>
    <file alias="take.py">tensorize/take.py</file>
    <file alias="tile-product.py">tensorize/tile-product.py</file>
    <file alias="half-precision-sum.py">stages/half-precision-sum.py</file>
    <file alias="output-in-tile.py">stages/output-in-tile.py</file>
    <file alias="sharpen.py">stages/sharpen.py</file>
  </gresource>
  <gresource prefix="/org/loopscope/Loopscope">
    <file>templates/computes.py</file>
    <file>templates/stages.py</file>
    <file>templates/tvmscript.py</file>
  </gresource>
</gresources>
