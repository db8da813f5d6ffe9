"""What searchaudit.toml can say. docs/settings.md describes each key."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"

Share = Annotated[float, Field(ge=0, le=1)]
Format = Literal["json", "md", "xlsx", "html", "csv", "junit"]


class Section(BaseModel):
    """A table of settings, in which an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)


class LocalEngineSettings(Section):
    """An engine that searchaudit runs itself, over the catalog."""

    type: Literal["keyword", "vector", "hybrid", "hybrid-rerank", "postgres"]
    model: str = ""
    reranker: str = DEFAULT_RERANKER
    text: Literal["title", "default", "chunks"] = "default"
    keyword_weight: float = Field(default=1.0, ge=0)
    vector_weight: float = Field(default=1.0, ge=0)
    similarity_floor: float = Field(default=0.35, ge=-1, le=1)
    candidates: int = Field(default=50, ge=1, le=1000)
    cheap_percentile: float = Field(default=30, gt=0, le=100)
    dsn: str = ""
    schema_name: str = Field(default="searchaudit", alias="schema", min_length=1, max_length=63)
    reload: bool = True


class HttpEngineSettings(Section):
    """A live search API. With `preset`, the preset's file fills in what is not set here."""

    type: Literal["http"] = "http"
    preset: str = ""
    url: str = ""
    path: str = ""
    method: Literal["GET", "POST", "get", "post"] | None = None
    params: dict[str, Any] = {}
    headers: dict[str, str] = {}
    body: dict[str, Any] | list[Any] | str | None = None
    form: dict[str, Any] | None = None
    graphql: str = ""
    variables: dict[str, Any] = {}
    filters: dict[str, str] = {}
    optional: dict[str, str] = {}

    index: str = ""
    app_id: str = ""
    api_key: str = ""
    username: str = ""
    password: str = ""
    search_fields: list[str] = []

    hits: str = ""
    record: str = ""
    fields: dict[str, str] = {}
    total: str = ""
    total_header: str = ""
    backend: str = ""
    relaxed: str = ""
    redirect: str = ""
    error: str = ""
    cursor: str = ""
    price_unit: str | float = "major"
    currency: str = ""

    page_size: int | None = Field(default=None, ge=1)
    first_page: int = 1
    rate: float = Field(default=5, ge=0)
    concurrency: int = Field(default=4, ge=1, le=64)
    timeout: float = Field(default=15, gt=0)
    retries: int = Field(default=3, ge=0, le=10)
    max_response_mb: float = Field(default=20, gt=0)

    surface: str = "the shop's search API"
    caveat: str = ""
    skip_probes: list[str] = []


EngineSettings = LocalEngineSettings | HttpEngineSettings


class FileSettings(Section):
    """What cannot be told from a table itself."""

    map: dict[str, str] = {}
    price_unit: str | float = "major"
    decimal: Literal["", ".", ",", "point", "comma"] = ""
    currency: str = ""
    encoding: str = ""
    sheet: str = ""


class WordSettings(Section):
    """A shop's additions to the word lists."""

    colors: dict[str, list[str]] = {}
    materials: dict[str, list[str]] = {}
    types: dict[str, list[str]] = {}
    synonyms: list[list[str]] = []
    brands: list[str] = []
    accessories: list[str] = []
    phrases: list[str] = []
    vague: list[str] = []


class Waiver(Section):
    """A known problem that the gate lets through until a date."""

    reason: str = Field(min_length=1)
    expires: date
    query: str = ""
    finding: str = ""
    rule: str = ""
    engine: str = ""


class GateSettings(Section):
    """The release policy."""

    tolerance: Share = 0.05
    significance: float = Field(default=0.01, gt=0, lt=1)
    latency_multiple: float = Field(default=2.0, ge=1)
    latency_floor_ms: float = Field(default=100, ge=0)
    max_error_rate: Share = 0.01
    max_evidence_loss: Share = 0.1
    max_lost_products: int = Field(default=2, ge=0)
    backends: list[str] = []
    must_pass: list[str] = []
    minimum: dict[str, float] = {}
    maximum: dict[str, float] = {}
    waivers: list[Waiver] = []


class Settings(Section):
    """The whole of searchaudit.toml."""

    shop: str = ""
    k: int = Field(default=10, ge=1, le=1000)
    judge: Literal["rules", "model"] = "rules"
    seed: int = Field(default=0, ge=0)
    language: str = "en"
    model: str = DEFAULT_MODEL
    relevant_grade: float | None = Field(default=None, gt=0)
    slow_ms: float = Field(default=1000, gt=0)

    corpus: Path | None = None
    catalog: Path | None = None
    full_catalog: bool | None = None
    queries: Path | None = None
    labels: Path | None = None
    snapshots: list[str] = []
    top: int | None = Field(default=None, ge=1)
    probes: int = Field(default=0, ge=0)
    run: list[str] = []
    baseline: Path | None = None
    feedback: Path | None = None
    history: Path | None = None
    formats: list[Format] = ["json", "md", "xlsx", "html"]

    files: FileSettings = Field(default_factory=FileSettings)
    words: WordSettings = Field(default_factory=WordSettings)
    gate: GateSettings = Field(default_factory=GateSettings)
    engines: dict[str, EngineSettings] = {}
