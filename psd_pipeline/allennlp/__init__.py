"""AllenNLP's SRL archives and output format, without AllenNLP."""
