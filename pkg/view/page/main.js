import { buildControls } from "#controls";
import { loadMatch, prefetch } from "#data";
import { Player, showFailure } from "#player";

async function start() {
  const match = await loadMatch();
  const player = new Player(match);
  buildControls(player);
  player.followAddress();
  window.onhashchange = () => player.followAddress();
  await prefetch(match);
}

start().catch(showFailure);
