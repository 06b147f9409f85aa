import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "turn":
        print(0, flush=True)
