import {
  type ControlValues,
  createChoice,
  createSeedButton,
  createSlider,
} from '../../ui/controls/control-spec.ts';
import { createRange } from '../../ui/utils/arrays.ts';
import { formatIntegerPercent } from '../../ui/utils/format.ts';

/** Each is also a property of the element, and an attribute in kebab case. */
export const PLAYGROUND_CONTROLS = {
  data: createChoice('Data', {
    spiral: 'Spiral',
    circles: 'Circles',
    xor: 'XOR',
    moons: 'Moons',
    wave: 'Wave',
    steps: 'Steps',
    'draw-classes': 'Draw classes',
    'draw-curve': 'Draw a curve',
  }),
  rounds: createSlider('Trees', 100, createRange(1, 300)),
  learningRate: createSlider('Learning rate', 0.2, createRange(0.01, 1, 0.01)),
  maxLeaves: createSlider('Leaves per tree', 8, createRange(2, 64)),
  l2: createSlider('L2 penalty', 1, [0, 0.1, 0.3, 1, 3, 10, 30, 100]),
  sampleRate: createSlider('Rows per tree', 1, createRange(0.1, 1, 0.05), formatIntegerPercent),
  noise: createSlider('Noise', 0.25, createRange(0, 1, 0.05)),
  points: createSlider('Points', 500, createRange(20, 2000, 20)),
  seed: createSeedButton(),
  growth: createChoice('Growth', { leafwise: 'Leaf-wise', levelwise: 'Level-wise', oblivious: 'Oblivious' }),
  loss: createChoice('Loss', { squared: 'Squared', absolute: 'Absolute', huber: 'Huber' }),
};

export type PlaygroundSettings = ControlValues<typeof PLAYGROUND_CONTROLS>;

export function toAttributeName(property: string): string {
  return property.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}
