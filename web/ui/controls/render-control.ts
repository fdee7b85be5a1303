import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { type ChoiceSpec, type ControlSpec, MAX_SEED, type SliderSpec } from './control-spec.ts';

type ValueSetter = (value: string | number) => void;

function renderSlider(
  name: string,
  { label, allowedValues, format }: SliderSpec,
  value: number,
  setValue: ValueSetter,
): TemplateResult {
  const distances = allowedValues.map((allowedValue) => Math.abs(allowedValue - value));
  return html`<div class="control">
    <div class="caption"><label for=${name}>${label}</label><span aria-hidden="true">${format(value)}</span></div>
    <input
      id=${name}
      type="range"
      max=${allowedValues.length - 1}
      aria-valuetext=${format(value)}
      .value=${live(String(distances.indexOf(Math.min(...distances))))}
      @input=${(event: Event) => setValue(allowedValues[(event.target as HTMLInputElement).valueAsNumber])}
    />
  </div>`;
}

function renderChoice(
  name: string,
  { label, titles }: ChoiceSpec,
  value: string,
  setValue: ValueSetter,
): TemplateResult {
  return html`<div class="control choice" role="group" aria-labelledby=${name}>
    <div class="caption" id=${name}>${label}</div>
    <div class="row">
      ${Object.entries(titles).map(
        ([option, title]) =>
          html`<button class="small" aria-pressed=${option === value} @click=${() => setValue(option)}>${title}</button>`,
      )}
    </div>
  </div>`;
}

export function renderControl(
  name: string,
  control: ControlSpec,
  value: string | number,
  setValue: ValueSetter,
): TemplateResult {
  if (control.kind === 'slider') return renderSlider(name, control, Number(value), setValue);
  if (control.kind === 'choice') return renderChoice(name, control, String(value), setValue);
  return html`<div class="control seed">
    <button class="small" @click=${() => setValue((Number(value) + 1) % MAX_SEED)}>${control.label}</button>
  </div>`;
}
