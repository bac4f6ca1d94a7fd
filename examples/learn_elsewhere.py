"""Learn tic-tac-toe in PettingZoo, and bring the policy back as an agent.

python examples/learn_elsewhere.py
"""

import collections

import numpy as np

import plyground

env, luck = plyground.pettingzoo_env("tictactoe"), np.random.default_rng(0)
worths = collections.defaultdict(lambda: np.zeros(9))  # Of each action, by observation.


def policy(observation, action_mask):
    return np.where(action_mask, worths[observation.tobytes()], -np.inf).argmax()


for _ in range(3000):  # Any learner would do. This one sums the results of random play.
    env.reset()
    choices = {player: [] for player in env.agents}
    for player in env.agent_iter():
        seen, reward, over, _, _ = env.last()
        if over:
            for board, action in choices[player]:
                worths[board][action] += reward
            env.step(None)
        else:
            action = luck.choice(np.flatnonzero(seen["action_mask"]))
            choices[player].append((seen["observation"].tobytes(), action))
            env.step(action)

agent = plyground.policy_agent("tictactoe", policy)
pair = plyground.match("tictactoe", agent, "random", games=200, jobs=1).pairs[0]
print(f"Against random: {pair.wins} wins, {pair.draws} draws and {pair.losses} losses.")
