/** Steps the machine with XState 4's `transition`, which starts no service or timer and only assigns and raises. */
function connect({ given, runsEffects, isNext, note }) {
  const copy = machine.withConfig({}, overlaid(machine.context ?? standIn({}), given));
  for (const node of nodesOf(copy)) {
    const ranks = new Map();
    for (const transition of node.transitions) {
      const rank = ranks.get(transition.eventType) ?? 0;
      ranks.set(transition.eventType, rank + 1);
      const name = nameOf(node, transition.eventType, rank);
      if (stubbedGuards.includes(name)) transition.cond = { type: 'xstate.guard', name, predicate: () => isNext(name) };
      transition.actions = [{ type: 'xstate.pure', get: () => note(name) }, ...transition.actions];
    }
  }

  let state;
  function arrive(next) {
    state = next;
    if (runsEffects()) for (const action of state.actions) action.exec?.(state.context, state.event, { action, state });
    return state;
  }
  return { start: () => arrive(copy.initialState), send: (event) => arrive(copy.transition(state, event)) };
}
