/** A seeded source of numbers in [0, 1), the same on every machine. */
export function seededRandom(seed) {
  let draws = 0;
  return () => new Bun.CryptoHasher("md5").update(`${seed}:${draws++}`).digest().readUInt32BE(0) / 2 ** 32;
}

/** How many events happen when `mean` are expected. */
export function poisson(random, mean) {
  const gap = () => -Math.log(1 - random());
  let count = 0;
  for (let time = gap(); time < mean; time += gap()) count++;
  return count;
}
