import { html, nothing, type TemplateResult } from 'lit';
import { engineInfo } from 'tabboost';
import { formatCount, formatSeconds, getErrorMessage } from '../../../ui/utils/format.ts';
import { loadMnist } from '../../data/mnist.ts';
import { preloadEngine } from '../../site/preload-engine.ts';
import { UrlStateElement } from '../shell/lab.ts';
import { renderChallenge } from '../shell/lesson.ts';
import {
  createArray,
  createSlider,
  formatPercent,
  type Lesson,
  renderFormula,
  renderPlot,
} from '../shell/toolkit.ts';
import { BENCHMARK_METHODS, type BenchmarkResult, runBenchmark } from './mnist-benchmark.ts';

const CONTROLS = {
  images: createSlider('Training images', 2000, [500, 1000, 2000, 5000, 10_000, 20_000, 60_000]),
  seconds: createSlider('Time for each', 2, [1, 2, 3, 5, 10, 20, 30, 60], (seconds) => `${seconds} s`),
};

const CHALLENGE = {
  task: 'Get any runner to read at least 95% of the test digits correctly.',
  explanation: 'More rows did more than any trick could. The tricks are what let you afford the rows.',
};

class MnistBenchmark extends UrlStateElement<typeof CONTROLS> {
  protected readonly controls = CONTROLS;
  #mnist?: Awaited<ReturnType<typeof loadMnist>>;
  #results = new Map<string, BenchmarkResult>();
  #abortController?: AbortController;
  #status = 'The digits are fetched from this site when you start.';

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#abortController?.abort();
  }

  #setStatus(status: string): void {
    this.#status = status;
    this.requestUpdate();
  }

  async #runAllMethods(): Promise<void> {
    this.#abortController = new AbortController();
    const { signal } = this.#abortController;
    const { images, seconds } = this.values;
    this.#results = new Map();
    try {
      this.#setStatus('Fetching the digits…');
      this.#mnist ??= await loadMnist({ signal });
      const { train, test } = this.#mnist;
      const training =
        images < train.rowCount ? await train.subset(createArray(images, (row) => row)) : train;
      // Otherwise engine startup would count toward the time limit of the first method.
      await preloadEngine();
      for (const [name, options] of Object.entries(BENCHMARK_METHODS)) {
        this.#setStatus(`${name} is training…`);
        this.#results.set(
          name,
          await runBenchmark(options, { training, test, timeLimitSeconds: seconds, signal }),
        );
      }
      this.#status = `Finished, with ${formatCount(images, 'image')} and ${formatCount(engineInfo().threads, 'thread')}.`;
    } catch (error) {
      this.#status = signal.aborted ? 'Stopped.' : getErrorMessage(error);
    }
    this.#abortController = undefined;
    this.requestUpdate();
  }

  #renderResultRow(name: string, bestAccuracy: number): TemplateResult {
    const result = this.#results.get(name);
    return html`<tr class=${result?.accuracy === bestAccuracy ? 'best' : ''}>
      <th scope="row">${name}</th>
      <td>${result ? formatPercent(result.accuracy, 2) : '–'}</td>
      <td>${result ? formatSeconds(result.seconds) : '–'}</td>
      <td>${result ? `${result.model.rounds}${result.timedOut ? '*' : ''}` : '–'}</td>
    </tr>`;
  }

  protected override render(): TemplateResult {
    const results = [...this.#results];
    const bestAccuracy = Math.max(...results.map(([, { accuracy }]) => accuracy));
    // The palette has six colors, so the two non-boosting methods are distinguished by line style.
    const series = results.map(([name, { curve }], index) => ({
      name,
      points: curve,
      color: (index + 5) % 6,
      style: (['dots', 'dashed'] as const)[index] ?? ('linked-dots' as const),
    }));
    return html`<div class="lab">
      ${this.renderControls()}
      <div class="narration">
        <button class="primary" @click=${() => (this.#abortController ? this.#abortController.abort() : this.#runAllMethods())}>
          ${this.#abortController ? 'Stop' : 'Start the race'}
        </button>
        <span role="status">${this.#status}</span>
      </div>
      <table class="result-table">
        <thead>
          <tr><th scope="col">Method</th><th scope="col">Accuracy</th><th scope="col">Time</th><th scope="col">Rounds</th></tr>
        </thead>
        <tbody>${Object.keys(BENCHMARK_METHODS).map((name) => this.#renderResultRow(name, bestAccuracy))}</tbody>
      </table>
      ${results.some(([, { timedOut }]) => timedOut) ? html`<p class="hint">* Stopped by the clock, at the end of a round.</p>` : nothing}
      ${renderChallenge(CHALLENGE, bestAccuracy >= 0.95)}
      ${series.length > 0 ? renderPlot({ series, xLabel: 'Seconds of training', yLabel: 'Test accuracy (%)', height: 280 }) : nothing}
    </div>`;
  }
}

customElements.define('mnist-race', MnistBenchmark);

export const race: Lesson = {
  slug: 'race',
  name: 'The race',
  title: 'The race: every method on MNIST',
  prose: html`
    <p>Time to try them all on real data. <strong>MNIST</strong> is 70,000 handwritten digits of 28 by 28 pixels. To a tree, that is a table with 784 columns, most of them zero in any row.</p>
    <p>The runners train one after another, on your device, with the same images and the same allowance of time. Each is then tested on 10,000 digits that it has never seen. Watch the whole curve, not just its end: a method can lead after one second and trail after ten.</p>
    <p>One tree is quick and rough. A forest averages its variance away. Friedman’s original boosting tries every threshold with small trees. The XGBoost and LightGBM recipes use histograms and bigger trees. The CatBoost recipe plans for a thousand small steps, so a short race is hard on it.</p>
    <p>These are each library’s <em>method and default settings</em>, all run by tabboost’s engine. The race compares ideas, not the libraries’ own programs, and another table may have another winner.</p>
  `,
  formulas: html`
    <p>With ten classes, the model keeps a score F for each digit k, and turns the scores into probabilities:</p>
    ${renderFormula`p_k = \frac{\text{exp}(F_k)}{∑_j \text{exp}(F_j)}`}
    <p>The pseudo-residual for digit k is 1 − p if that is the right answer, and −p if not. Most of these methods grow ten trees in a round, one for each digit.</p>
    <p>MNIST is by Yann LeCun, Corinna Cortes and Christopher Burges.</p>
  `,
  lab: html`<mnist-race></mnist-race>`,
};
