from toolgist.engine import Engine

sweeping = Engine.sweeping
