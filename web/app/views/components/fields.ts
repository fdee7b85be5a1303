import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Model } from 'tabboost';

export type SelectOption = readonly [value: string, text: string];

export interface FieldSpec {
  id: string;
  label: string;
  value: string;
  onChange: (value: string) => void;
  help?: string;
  /** Puts the label beside the control. */
  inline?: boolean;
}

export function getInputValue(event: Event): string {
  return (event.target as HTMLInputElement).value;
}

export function renderOptions(choices: readonly SelectOption[], selectedValue: string): TemplateResult[] {
  return choices.map(
    ([value, text]) =>
      html`<option value=${value} .selected=${live(value === selectedValue)}>${text}</option>`,
  );
}

export function toSelectOptions(values: readonly string[]): SelectOption[] {
  return values.map((value) => [value, value]);
}

function renderLabeledControl(
  { id, label, help, inline }: FieldSpec,
  control: TemplateResult,
): TemplateResult {
  return html`<div class=${inline ? 'inline-field' : 'field'}>
    <label for=${id}>${label}</label>
    ${control} ${help ? html`<p class="hint" id="${id}-help">${help}</p>` : nothing}
  </div>`;
}

export function renderSelectField(field: FieldSpec, choices: readonly SelectOption[]): TemplateResult {
  return renderLabeledControl(
    field,
    html`<select
      id=${field.id}
      aria-describedby=${field.help ? `${field.id}-help` : nothing}
      @change=${(event: Event) => field.onChange(getInputValue(event))}
    >
      ${renderOptions(choices, field.value)}
    </select>`,
  );
}

export interface TextFieldSpec extends FieldSpec {
  placeholder?: string;
  /** If set, the field is an integer input with these bounds. */
  range?: readonly [min: number, max: number];
  /** Calls `onChange` on every `input` event instead of on `change`. */
  notifyOnInput?: boolean;
}

export function renderTextField(field: TextFieldSpec): TemplateResult {
  const notifyChange = (event: Event): void => field.onChange(getInputValue(event));
  return renderLabeledControl(
    field,
    html`<input
      id=${field.id}
      type=${field.range ? 'number' : 'text'}
      min=${field.range?.[0] ?? nothing}
      max=${field.range?.[1] ?? nothing}
      autocomplete="off"
      spellcheck="false"
      placeholder=${field.placeholder ?? nothing}
      aria-describedby=${field.help ? `${field.id}-help` : nothing}
      .value=${field.value}
      @change=${field.notifyOnInput ? nothing : notifyChange}
      @input=${field.notifyOnInput ? notifyChange : nothing}
    />`,
  );
}

/** Returns one option per class, whose value is the class index. */
export function getClassOptions({ classes }: Model): SelectOption[] {
  return classes.map((label, index) => [String(index), String(label)]);
}
