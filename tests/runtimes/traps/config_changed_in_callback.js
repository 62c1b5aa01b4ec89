import { createMachine } from 'xstate';
const steps = { a: { on: { NEXT: 'b' } }, b: { on: {} } };
Object.values(steps).forEach((s) => { s.on = { ...s.on, CANCEL: 'bad' }; });
export const m = createMachine({ initial: 'a', states: { ...steps, bad: {} } });

export const version = 5;
export const events = ['CANCEL'];
