import { type Task, TaskStatus } from '@lit/task';
import { html } from 'lit';
import { getErrorMessage } from '../../../ui/utils/format.ts';
import { renderWarning } from './layout.ts';

/** Renders the value of `task`. The previous value stays while it reruns, to avoid layout shift. */
export function renderTaskResult<T>(
  task: Task<readonly unknown[], T>,
  renderValue: (value: NonNullable<T>) => unknown,
): unknown {
  if (task.status === TaskStatus.ERROR)
    return renderWarning('This cannot be shown', getErrorMessage(task.error));
  return task.value == null
    ? html`<div class="pending" aria-busy="true">Working it out…</div>`
    : renderValue(task.value);
}
