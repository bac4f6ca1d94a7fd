// The card of players: who has each side, and how fast agents and replays go.

import { byId, fill, onPress, setText } from "./dom.js";
import { Seat } from "./seat.js";
import { SPEEDS } from "./settings.js";

export class PlayersCard {
  constructor(page) {
    const { game, entry } = (this.page = page);
    this.seats = entry.players.map((title, side) => new Seat(title, true, (choice) => {
      // Whoever watches one agent wants to know why it moves so.
      if (choice && entry.players.length === 1) game.set({ adviser: choice });
      game.seat(game.settings.players.with(side, choice));
    }));
    fill(byId("players"), this.seats.map((seat) => seat.element));
    onPress(byId("swap"), page.onBoard(() => game.seat(game.settings.players.toReversed())));
    byId("seats").hidden = game.view.assist;
    byId("speed").max = SPEEDS.length - 1;
    byId("speed").oninput = (event) => game.setSpeed(event.target.valueAsNumber);
  }

  draw() {
    const { game: { settings: { players, speed }, hasPerson, inThePast }, agents } = this.page;
    this.seats.forEach((seat, side) => seat.show(players[side], agents));
    byId("swapping").hidden = players.length < 2 || !players.some(Boolean);
    byId("pace").hidden = hasPerson && !inThePast;
    byId("speed").value = speed;
    const rate = SPEEDS[speed] === Infinity ? "fastest" : `${SPEEDS[speed]} a second`;
    setText(byId("rate"), (byId("speed").ariaValueText = rate));
  }
}
