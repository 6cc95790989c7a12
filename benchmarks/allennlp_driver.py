"""Drives real AllenNLP. It runs in the environment of `allennlp_environment.py`, without psd-pipeline.

allennlp_driver.py HOME train CONLL_FOLDER OUTPUT_FOLDER    train a tiny BERT briefly: model.tar.gz
allennlp_driver.py HOME untrained OUTPUT_FOLDER             pack BERT-base with random weights: model.tar.gz
allennlp_driver.py HOME predict ARCHIVE SENTENCES OUTPUT    label and time a JSON list of sentences
"""

import json
import os
import statistics
import sys
import time
from pathlib import Path

BERT = "bert-base-uncased"
BATCH_SENTENCES = 16
SINGLE_CALLS = 10
PUBLISHED_ROLES = 64  # about as many as the published model has


def train(conll, output):
    from allennlp.commands.train import train_model
    from allennlp.common import Params

    config = _config(hidden_size=48, num_hidden_layers=2, num_attention_heads=4, intermediate_size=96)
    config["train_data_path"] = conll
    config["data_loader"] = {"batch_sampler": {"type": "bucket", "batch_size": 32}}
    config["trainer"] = {"optimizer": {"type": "adam", "lr": 0.003}, "num_epochs": 3, "cuda_device": -1}
    train_model(Params(config), output, file_friendly_logging=True)


def untrained(output):
    import torch
    from allennlp.common import Params
    from allennlp.data import Vocabulary
    from allennlp.models import Model, archive_model

    torch.manual_seed(0)
    folder, config, vocabulary = Path(output), _config(), Vocabulary()
    roles = ["V", *(f"ARG{number}" for number in range(PUBLISHED_ROLES - 1))]
    vocabulary.add_tokens_to_namespace(["O", *(f"{kind}-{role}" for role in roles for kind in "BI")], "labels")
    vocabulary.save_to_files(str(folder / "vocabulary"))
    (folder / "config.json").write_text(json.dumps(config))
    model = Model.from_params(vocab=vocabulary, params=Params(config["model"]))
    torch.save(model.state_dict(), folder / "best.th")
    archive_model(folder)


def predict(archive, sentences_file, output):
    """`seconds` is for all the sentences in batches; `import_seconds` and `start_seconds` are start-up."""
    from allennlp.predictors import Predictor

    sentences = json.loads(Path(sentences_file).read_text(encoding="utf-8"))
    imported = time.perf_counter()
    predictor = Predictor.from_path(archive, import_plugins=False)
    predictor.predict(sentences[0])
    ready = time.perf_counter()
    predictions = []
    for start in range(0, len(sentences), BATCH_SENTENCES):
        batch = sentences[start : start + BATCH_SENTENCES]
        predictions += predictor.predict_batch_json([{"sentence": sentence} for sentence in batch])
    seconds = time.perf_counter() - ready
    calls = []
    for sentence in sentences[:SINGLE_CALLS]:
        called = time.perf_counter()
        predictor.predict(sentence)
        calls.append(time.perf_counter() - called)
    for sentence, prediction in zip(sentences, predictions):
        prediction["pos"] = [token.pos_ for token in predictor._tokenizer.tokenize(sentence)]
    times = {
        "import_seconds": imported - STARTED,
        "start_seconds": ready - imported,
        "seconds": seconds,
        "call_seconds": statistics.mean(calls),
    }
    Path(output).write_text(json.dumps({**times, "predictions": predictions}))


def _config(**sizes):
    bert = json.loads(Path(BERT, "config.json").read_text()) | sizes
    return {
        "dataset_reader": {"type": "srl", "bert_model_name": BERT},
        "model": {"type": "srl_bert", "bert_model": bert, "ignore_span_metric": True},
    }


if __name__ == "__main__":
    STARTED = time.perf_counter()
    home, command, *arguments = sys.argv[1:]
    os.chdir(home)
    os.environ.update(TRANSFORMERS_OFFLINE="1", WANDB_MODE="disabled")
    # Only this part of allennlp-models: others download NLTK's data when they are imported.
    import allennlp_models.structured_prediction  # noqa: F401

    {"train": train, "untrained": untrained, "predict": predict}[command](*arguments)
