import { html, type TemplateResult } from 'lit';
import type { Model } from 'tabboost';
import { formatNumber } from '../../../ui/utils/format.ts';
import { type EvaluationSet, getSourceRowNumber } from '../../runs/run.ts';
import { renderCell } from '../components/cell.ts';
import { renderCard, renderScrollRegion } from '../components/layout.ts';

export const LARGEST_ERROR_COUNT = 12;
const MAX_COLUMNS = 30;

/** `getResultCells` returns a row's cells for the `headers` columns. The feature values follow them. */
export function renderLargestErrors(
  model: Model,
  evaluationSet: EvaluationSet,
  rowIndices: readonly number[],
  headers: readonly string[],
  getResultCells: (row: number) => string[],
): TemplateResult {
  const columns = model.columns.slice(0, MAX_COLUMNS);
  return renderCard(
    {
      title: 'Worst-predicted rows',
      description: 'Look here for wrong labels, and for what the columns do not capture.',
    },
    renderScrollRegion(
      'Worst-predicted rows',
      html`<table class="flush">
        <thead>
          <tr>
            <th>Row</th>
            ${headers.map((header) => html`<th class="result-cell">${header}</th>`)}
            ${columns.map(({ name, kind }) => html`<th class="clipped ${kind}">${name}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rowIndices.map((row) => {
            const values = evaluationSet.dataset.row(row);
            return html`<tr>
              <th scope="row">${formatNumber(getSourceRowNumber(evaluationSet, row))}</th>
              ${getResultCells(row).map((text) => html`<td class="result-cell clipped">${text}</td>`)}
              ${columns.map(({ name, kind }) => renderCell(values[name], kind))}
            </tr>`;
          })}
        </tbody>
      </table>`,
    ),
  );
}
