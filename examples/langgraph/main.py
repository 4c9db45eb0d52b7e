from graph import build_graph
from scripted_model import ScriptedModel

from generated.fleet_py import open_fleet

fleet = open_fleet()
fleet.start_run()
build_graph(fleet, ScriptedModel()).invoke({"subject": "tides"})
print(fleet.summary().text)
