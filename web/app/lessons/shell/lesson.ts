import { html, type TemplateResult } from 'lit';
import type { ControlSpecs, ControlValues } from '../../../ui/controls/control-spec.ts';
import type { Readout } from '../../../ui/controls/readouts.ts';

export interface Lesson {
  /** The lesson's identifier in the URL fragment. */
  slug: string;
  /** The short title in the lesson list. */
  name: string;
  title: string;
  prose: TemplateResult;
  formulas: TemplateResult;
  /** The paper that the lesson is based on. */
  citation?: string;
  lab: TemplateResult;
}

export interface Challenge {
  task: string;
  /** Displayed once the challenge is solved. */
  explanation: string;
}

/** The output of an experiment for one set of control values. */
export interface ExperimentResult {
  /** Rendered above the controls. */
  figure: TemplateResult;
  readouts: Readout[];
  /** Rendered below the readouts. */
  details?: TemplateResult;
  isSolved: boolean;
}

export interface Experiment<Specs extends ControlSpecs = ControlSpecs> {
  /** The keys, and the keys of each choice, are URL parameters: renaming one breaks shared links. */
  controls: Specs;
  challenge: Challenge;
  run(
    values: ControlValues<Specs>,
    setValues: (values: Partial<ControlValues<Specs>>) => void,
  ): Promise<ExperimentResult>;
}

export function renderLab<Specs extends ControlSpecs>(experiment: Experiment<Specs>): TemplateResult {
  return html`<lesson-lab .experiment=${experiment}></lesson-lab>`;
}

export function renderChallenge({ task, explanation }: Challenge, isSolved: boolean): TemplateResult {
  return html`<section class="challenge ${isSolved ? 'solved' : ''}" aria-labelledby="challenge">
    <h2 id="challenge">Challenge</h2>
    <p>${task}</p>
    <p role="status">${isSolved ? html`<b>✓ Solved.</b> ${explanation}` : 'Not solved yet. It checks itself as you play.'}</p>
  </section>`;
}
