/**
 * A function that runs `work` after `ms`, once for all the calls made in between. Runs never
 * overlap, so slow work cannot pile up, and a call made during a run gets another run.
 */
export function coalesced(ms: number, work: () => unknown): () => void {
  let isWanted = false;
  let isBusy = false;

  async function run(): Promise<void> {
    isWanted = false;
    try {
      await work();
    } finally {
      isBusy = false;
      schedule();
    }
  }

  function schedule(): void {
    if (isWanted && !isBusy) {
      isBusy = true;
      setTimeout(() => void run(), ms);
    }
  }

  return () => {
    isWanted = true;
    schedule();
  };
}
