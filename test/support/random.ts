/** A seeded source of numbers in [0, 1), the same on every machine. */
export function seededRandom(seed) {
  let state = Bun.hash.crc32(seed);
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** How many events happen when `mean` are expected. */
export function poisson(random, mean) {
  const gap = () => -Math.log(1 - random());
  let count = 0;
  for (let time = gap(); time < mean; time += gap()) count++;
  return count;
}
