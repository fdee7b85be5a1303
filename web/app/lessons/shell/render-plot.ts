import { html, type TemplateResult } from 'lit';
import '../../../ui/charts/plot.ts';
import type { Plot } from '../../../ui/charts/plot.ts';

type PlotSettings = Pick<Plot, 'series' | 'xLabel' | 'yLabel'> &
  Partial<Pick<Plot, 'marker' | 'yRange' | 'wholeX' | 'height'>>;

export function renderPlot({
  series,
  xLabel,
  yLabel,
  marker,
  yRange,
  wholeX,
  height = 210,
}: PlotSettings): TemplateResult {
  return html`<tabboost-plot
    .series=${series}
    .xLabel=${xLabel}
    .yLabel=${yLabel}
    .marker=${marker}
    .yRange=${yRange}
    .wholeX=${wholeX}
    .height=${height}
  ></tabboost-plot>`;
}
