import { html, nothing, type TemplateResult } from 'lit';
import type { Label } from 'tabboost';
import { formatNumber, truncateText } from '../../../ui/utils/format.ts';
import { renderCard, renderScrollRegion } from '../components/layout.ts';

const MAX_CLASSES = 26;

export function countClasses(classCount: number, actual: Float64Array): Uint32Array {
  const classCounts = new Uint32Array(classCount);
  for (const actualClass of actual) if (actualClass >= 0) classCounts[actualClass]++;
  return classCounts;
}

/** `actual` and `predicted` hold one class index per row. `actual` is NaN for an unlabeled row. */
export function renderConfusionMatrix(
  classes: readonly Label[],
  actual: Float64Array,
  predicted: ArrayLike<number>,
): TemplateResult {
  const classCounts = countClasses(classes.length, actual);
  const visibleClasses = [...classes.keys()]
    .sort((a, b) => classCounts[b] - classCounts[a])
    .slice(0, MAX_CLASSES)
    .sort((a, b) => a - b);
  const counts = new Map(visibleClasses.map((actualClass) => [actualClass, new Uint32Array(classes.length)]));
  actual.forEach((actualClass, row) => {
    const rowCounts = counts.get(actualClass);
    if (rowCounts) rowCounts[predicted[row]]++;
  });
  const hasLongLabels = visibleClasses.some((index) => String(classes[index]).length > 3);
  const renderHeader = (index: number, scope: string): TemplateResult =>
    html`<th scope=${scope} class=${hasLongLabels ? 'long' : nothing} title=${String(classes[index])}>${truncateText(String(classes[index]), 14)}</th>`;
  const renderCell = (actualClass: number, predictedClass: number, count: number): TemplateResult => {
    const colorPercent = Math.round(45 * Math.sqrt(count / (classCounts[actualClass] || 1)));
    const color = `color-mix(in srgb, var(--color-${actualClass === predictedClass ? 1 : 2}) ${colorPercent}%, var(--sunken))`;
    return html`<td class=${count === 0 ? 'hint' : nothing} style="background: ${color}">${formatNumber(count)}</td>`;
  };
  const truncationNote =
    visibleClasses.length < classes.length ? ` These are the ${MAX_CLASSES} most frequent classes.` : '';
  return renderCard(
    {
      title: 'Confusion matrix',
      description: `Rows are the true class, and columns the predicted one.${truncationNote}`,
    },
    renderScrollRegion(
      'Confusion matrix',
      html`<table class="confusion ${visibleClasses.length > 4 ? 'dense' : ''}">
        <thead>
          <tr><td></td>${visibleClasses.map((predictedClass) => renderHeader(predictedClass, 'col'))}</tr>
        </thead>
        <tbody>
          ${[...counts].map(
            ([actualClass, rowCounts]) =>
              html`<tr>${renderHeader(actualClass, 'row')}${visibleClasses.map((predictedClass) => renderCell(actualClass, predictedClass, rowCounts[predictedClass]))}</tr>`,
          )}
        </tbody>
      </table>`,
    ),
  );
}
