// The module does not export the machine, so it is caught as XState makes it.
const made = vi.hoisted(() => []);
vi.mock('xstate', async (load) => {
  const real = await load();
  const keeping = (make) => (...given) => keep(make(...given));
  function keep(result) {
    if (result.states) made.push(result);
    for (const key of ['createMachine', 'extend', 'provide', 'withConfig', 'withContext']) {
      if (typeof result[key] === 'function') result[key] = keeping(result[key].bind(result));
    }
    return result;
  }
  const makers = ['createMachine', 'setup', 'Machine'].filter((key) => key in real);
  return { ...real, ...Object.fromEntries(makers.map((key) => [key, keeping(real[key])])) };
});

function findMade(id, keys) {
  const fits = (each) => (!id || each.id === id) && `${Object.keys(each.states).sort()}` === `${keys.sort()}`;
  const found = made.filter(fits).pop();
  if (!found) throw new Error('Loading the module does not make the machine: export it, and write these tests again');
  return found;
}
