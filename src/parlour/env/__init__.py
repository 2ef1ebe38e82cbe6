"""The games as environments for reinforcement learning. They need the extra `rl`."""

from parlour.env.episodes import episode_for

try:
    from parlour.env.aec import TableEnv
    from parlour.env.solo import SoloEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"parlour.env needs {error.name}; install Parlour with its extra 'rl'.", name=error.name
    ) from None

__all__ = ["env", "gym_env"]


def env(game: str, *, render_mode: str | None = None, **options: object) -> TableEnv:
    """A PettingZoo AEC environment with an agent for each player."""
    return TableEnv(episode_for(game, options), render_mode)


def gym_env(
    game: str,
    *,
    opponent: str = "best",
    seat: int | None = None,
    render_mode: str | None = None,
    **options: object,
) -> SoloEnv:
    """A Gymnasium environment for one `seat`, or else a random one each game, against a bot."""
    return SoloEnv(episode_for(game, options), opponent, seat, render_mode)
