"""Writes a Llama model from the model hub as the GGUF file that llama.cpp reads.

llama.cpp's own converter is not in its conda package, and needs PyTorch.
"""

import json
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  Teaches numpy the weights' type, bfloat16.
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file


def convert(name, target):
    files = ["config.json", "tokenizer.json", "model.safetensors"]
    folder = Path(snapshot_download(name, allow_patterns=files))
    config, tokenizer = (json.loads((folder / file).read_bytes()) for file in files[:2])
    writer = gguf.GGUFWriter(target, "llama")
    _add_shape(writer, config)
    _add_tokenizer(writer, config, tokenizer)
    _add_weights(writer, config, load_file(folder / "model.safetensors"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_tokenizer(writer, config, tokenizer):
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if it in special else gguf.TokenType.NORMAL for it in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def _add_weights(writer, config, weights):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, tensor in weights.items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # The rotary embedding pairs a head's two halves here, and adjacent rows in llama.cpp.
            halves = tensor.reshape(-1, 2, head_size // 2, tensor.shape[1])
            tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
        kind = "float32" if tensor.ndim == 1 else "float16"
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), tensor.astype(kind))
