"""Emotion flow, after Maharjan, Kar, Montes, González and Solorio (NAACL 2018)."""

import booklens
from booklens_emotion_flow.modality import EmotionFlow, chart_lines
from booklens_emotion_flow.model import EmotionGru


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [EmotionFlow()]


@booklens.hookimpl
def booklens_methods() -> list[booklens.Method]:
    return [EmotionGru()]


@booklens.hookimpl
def booklens_report_parts() -> list[booklens.ReportPart]:
    about = "Words of each emotion in every 1,000, by the NRC Emotion Lexicon."
    return [
        booklens.Chart("Emotion flow", about, chart_lines, "{:.0f}"),
        booklens.Aspect("Emotion flow", "how its emotions rise and fall", [EmotionFlow.name]),
    ]
