"""The script that an agent starts for each call: `python -EPS start.py AGENT [ARGUMENT...]`.

With `--check` for the agent, it only loads what an adapter needs.
"""

import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(__file__))))
    from toolgist.agents.agent import load_agent
    from toolgist.agents.gate import load_site

    if sys.argv[1] == "--check":
        load_site()
        import toolgist.agents.recording  # noqa: F401
    else:
        load_agent(sys.argv[1]).adapt(sys.argv[2:])
    sys.stdout.flush()
    os._exit(0)
