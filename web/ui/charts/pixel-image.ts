import { css, html, svg, type TemplateResult } from 'lit';
import { defineElement, Widget } from '../base/widget.ts';
import { MNIST_IMAGE_SIZE } from '../data/mnist-format.ts';

const OPACITY_LEVEL_COUNT = 16;

/** A 28 × 28 grayscale image, overlaid with signed per-pixel weights in two colors. */
export class PixelImage extends Widget {
  static override properties = {
    intensities: { attribute: false },
    weights: { attribute: false },
    label: {},
  };

  static override styles = [
    Widget.styles,
    css`
      svg {
        display: block;
        border-radius: var(--radius);
        background: var(--sunken);
        shape-rendering: crispEdges;
      }
    `,
  ];

  declare intensities: ArrayLike<number> | undefined;
  declare weights: ArrayLike<number> | undefined;
  declare label: string;

  protected renderContent(): TemplateResult {
    const intensities = Array.from(this.intensities ?? []);
    const weights = Array.from(this.weights ?? []);
    const maxAbsoluteWeight = Math.max(...weights.map(Math.abs));
    // The weights are heavy-tailed. An exponent below 1 keeps the small ones visible.
    const computeOpacities = (sign: number): number[] =>
      weights.map((weight) => (Math.max(0, sign * weight) / maxAbsoluteWeight) ** 0.75);
    const maxIntensity = Math.max(...intensities) * (this.weights ? 4 : 1);
    return html`<svg viewBox="0 0 ${MNIST_IMAGE_SIZE} ${MNIST_IMAGE_SIZE}" role="img" aria-label=${this.label}>
      ${renderLayer(
        intensities.map((value) => value / maxIntensity),
        'var(--ink)',
      )}
      ${renderLayer(computeOpacities(1), 'var(--color-1)')} ${renderLayer(computeOpacities(-1), 'var(--color-2)')}
    </svg>`;
  }
}

function renderLayer(opacities: readonly number[], color: string): TemplateResult[] {
  const pathsByLevel = new Map<number, string>();
  opacities.forEach((opacity, pixelIndex) => {
    const level = Math.round(opacity * OPACITY_LEVEL_COUNT);
    if (level > 0)
      pathsByLevel.set(
        level,
        `${pathsByLevel.get(level) ?? ''}M${pixelIndex % MNIST_IMAGE_SIZE} ${Math.floor(pixelIndex / MNIST_IMAGE_SIZE)}h1v1h-1z`,
      );
  });
  return [...pathsByLevel].map(
    ([level, path]) => svg`<path d=${path} fill=${color} opacity=${level / OPACITY_LEVEL_COUNT} />`,
  );
}

defineElement('tabboost-pixels', PixelImage);
