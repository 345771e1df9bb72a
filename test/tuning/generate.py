"""Prints, as JSON, an adapter's greedy replies under `transformers` and `peft`: ADAPTER BASE_FOLDER PROMPT..."""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer

adapter, base, *prompts = sys.argv[1:]
tokenizer: Any = AutoTokenizer.from_pretrained(base)
tokenizer.chat_template = Path(adapter, "chat_template.jinja").read_text("utf-8")
model = PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32), adapter)


def reply_to(prompt: str) -> object:
    inputs = tokenizer.apply_chat_template(
        [{"role": "user", "content": prompt}], add_generation_prompt=True, return_tensors="pt"
    )
    tokens = model.generate(**inputs, max_new_tokens=8, do_sample=False)[0, inputs["input_ids"].shape[1] :]
    return tokenizer.decode(tokens, skip_special_tokens=True).strip()


print(json.dumps([reply_to(prompt) for prompt in prompts]))
