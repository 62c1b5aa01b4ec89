import { createMachine } from 'xstate';
import { addCancel } from './shared/helpers.js';
function withCancel(c) { addCancel(c); return c; }
export const m = createMachine(withCancel({ initial: 'a', states: { a: {}, bad: {} } }));

export const version = 5;
export const events = ['CANCEL'];
