import { assign, createMachine } from 'xstate';

const SURE = 0.8;

export const triage = createMachine({
  id: 'Triage',
  initial: 'ready',
  context: { confidence: 0 },
  states: {
    ready: {
      on: {
        INPUT_RECEIVED: {
          guard: ({ event }) => event.score >= 0 && event.score <= 1,
          target: 'classifying',
          actions: assign({ confidence: ({ event }) => event.score }),
        },
      },
    },
    classifying: {
      on: {
        SIMPLE: 'classified_simple',
        COMPLEX: { guard: ({ context }) => context.confidence > SURE, target: 'classified_complex' },
        UNKNOWN: 'classified_unknown',
      },
      after: { 5000: 'classified_unknown' },
    },
    classified_simple: { type: 'final' },
    classified_complex: { type: 'final' },
    classified_unknown: { type: 'final' },
  },
});
