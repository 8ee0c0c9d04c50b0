import pytest

from robotmem.config import ConfigError, Settings, default_config, load_settings


@pytest.fixture
def file(tmp_path):
    return tmp_path / "robotmem.toml"


def test_flags_beat_the_environment_which_beats_the_file(file, monkeypatch):
    file.write_text('data_dir = "/file"\nlog_level = "debug"\n[llm]\nthreads = 3\ngpu_layers = 5\n')
    monkeypatch.setenv("ROBOTMEM_CONFIG", str(file))
    monkeypatch.setenv("ROBOTMEM_DATA_DIR", "/environment")
    monkeypatch.setenv("ROBOTMEM_LLM__THREADS", "4")
    settings = load_settings(data_dir="/flag", socket=None)
    assert (str(settings.data_dir), settings.log_level) == ("/flag", "debug")
    assert (settings.llm.threads, settings.llm.gpu_layers, settings.llm.enabled) == (4, 5, True)


def test_a_file_saved_on_windows_reads_the_same(file):
    file.write_bytes(b"\xef\xbb\xbf[recall]\r\neagerness = 0.8\r\n")
    assert load_settings(file).recall.eagerness == 0.8


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("[recall]\neagerness = 2", "recall.eagerness"),
        ("[recall]\neagernes = 1", "recall.eagernes: no such setting"),
        ("llm = 3", "llm"),
        ('socket = "ipc://@abstract"', "socket"),
        (f'socket = "ipc:///{"x" * 120}"', "107 bytes"),
        ("[recall", "line 1|end of document"),
    ],
)
def test_a_bad_setting_is_named(file, content, named):
    file.write_text(content)
    with pytest.raises(ConfigError, match=named):
        load_settings(file)


@pytest.mark.parametrize(
    ("variable", "named"),
    [
        ("LLM__THREADS", "llm.threads"),
        ("LLM__THREDS", "llm.threds"),
        ("LLM", "llm"),
        ("ACTIVE_PEOPLE", "active_people"),
    ],
)
def test_a_bad_variable_is_named(monkeypatch, variable, named):
    monkeypatch.setenv(f"ROBOTMEM_{variable}", "many")
    with pytest.raises(ConfigError, match=named):
        load_settings()


def test_a_missing_file_is_named(file):
    with pytest.raises(ConfigError, match=r"robotmem\.toml"):
        load_settings(file)


def test_the_shipped_file_mentions_every_setting():
    for name, field in Settings.model_fields.items():
        for setting in getattr(field.annotation, "model_fields", [name]):
            assert f"{setting} = " in default_config()
