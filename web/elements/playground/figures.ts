// The playground's figures: the fitted model, the residuals and each tree's contribution.

import { html, type TemplateResult } from 'lit';
import {
  createClassScatter,
  createLine,
  createScatter,
  createStems,
  renderFigure,
  renderMarks,
  ZERO_LINE,
} from '../../ui/charts/figure.ts';
import { toPoints } from '../../ui/charts/geometry.ts';
import { renderHeatmap } from '../../ui/charts/heatmap.ts';
import { createArray } from '../../ui/utils/arrays.ts';
import { clamp } from '../../ui/utils/clamp.ts';
import {
  getFigureGrid,
  getThumbnailGrid,
  type PlaygroundData,
  type RoundSnapshot,
  TARGET_RANGE,
} from './training.ts';

const SATURATION_LOG_ODDS = 3;
const RESIDUAL_SIZE_LEVELS = 8;
const THUMBNAIL_COUNT = 7;

function computeMaxAbsoluteValue(values: Float64Array): number {
  return values.reduce((max, value) => Math.max(max, Math.abs(value)), 1e-9);
}

/**
 * `state` has no `gridScores` until the data is trainable. In drawing mode (`overlay` is set), validation
 * points are displayed too.
 */
export function renderFitFigure(
  state: PlaygroundData & Partial<RoundSnapshot>,
  overlay: TemplateResult | undefined,
): TemplateResult {
  const { training, validation, gridScores, round = 0 } = state;
  const validationSets = overlay && validation ? [validation] : [];
  const label = `${training.y.length} points, and the model's fit after ${round} trees`;
  if (training.columns === 2) {
    const marks = [
      ...createClassScatter(training),
      ...validationSets.flatMap((rows) => createClassScatter(rows, { opacity: 0.45 })),
    ];
    return renderFigure({
      label,
      marks,
      background: gridScores && renderHeatmap(gridScores, SATURATION_LOG_ODDS),
      overlay,
    });
  }
  const marks = [
    createScatter(toPoints(training.x, training.y), { color: 'muted', size: overlay ? 7 : 5, opacity: 0.6 }),
    ...validationSets.map(({ x, y }) =>
      createScatter(toPoints(x, y), { color: 'muted', size: 7, opacity: 0.25 }),
    ),
    createLine(gridScores ? toPoints(getFigureGrid(1).x, gridScores) : []),
  ];
  return renderFigure({ label, marks, y: TARGET_RANGE, overlay });
}

export function renderResidualFigure({ training, residuals }: RoundSnapshot, height: number): TemplateResult {
  const title = 'Residuals: what is still wrong';
  if (training.columns === 1) {
    const marks = [ZERO_LINE, createStems(toPoints(training.x, residuals), { color: 1 })];
    return renderFigure({
      title,
      label: "Each point's distance from the fit",
      marks,
      y: TARGET_RANGE,
      height,
    });
  }
  const marks = createArray(RESIDUAL_SIZE_LEVELS + 1, (size) =>
    createClassScatter(
      training,
      { size: 1.5 + 1.4 * size, opacity: 0.8 },
      (row) => Math.round(Math.sqrt(Math.abs(residuals[row])) * RESIDUAL_SIZE_LEVELS) === size,
    ),
  ).flat();
  return renderFigure({ title, label: 'The points, drawn larger the more wrong they are', marks, height });
}

/** Renders the trees around the current round, each normalized to its own value range. */
export function renderTreeThumbnails(
  snapshot: RoundSnapshot,
  seekToRound: (round: number) => void,
): TemplateResult {
  const { treeScores, round, training } = snapshot;
  const firstIndex = clamp(
    round - Math.ceil(THUMBNAIL_COUNT / 2),
    0,
    Math.max(0, treeScores.length - THUMBNAIL_COUNT),
  );
  const renderThumbnail = (values: Float64Array, offset: number): TemplateResult => {
    const treeNumber = firstIndex + offset + 1;
    const maxAbsoluteValue = computeMaxAbsoluteValue(values);
    const image =
      training.columns === 2
        ? renderHeatmap(values, maxAbsoluteValue / 2)
        : renderMarks(
            [ZERO_LINE, createLine(toPoints(getThumbnailGrid(1).x, values), { size: 1.5 })],
            [0, 1],
            [-1.2 * maxAbsoluteValue, 1.2 * maxAbsoluteValue],
          );
    return html`<button
      class=${treeNumber > round ? 'inactive' : ''}
      aria-label="Tree ${treeNumber}"
      aria-current=${treeNumber === round}
      @click=${() => seekToRound(treeNumber)}
    >
      <span class="stage"><span class="layers">${image}</span></span>${treeNumber}
    </button>`;
  };
  return html`<div class="thumbnails" role="group" aria-label="What each tree adds" style="--count: ${THUMBNAIL_COUNT}">
    ${treeScores.slice(firstIndex, firstIndex + THUMBNAIL_COUNT).map(renderThumbnail)}
  </div>`;
}
