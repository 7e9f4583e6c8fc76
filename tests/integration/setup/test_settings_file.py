import threading

from thenq.store.settings import settings_file


def test_a_slow_reader_cannot_put_back_the_values_from_before_a_change(tmp_path, monkeypatch):
    path = tmp_path / "config.toml"
    file = settings_file.SettingsFile(path)
    path.write_text("max_auto_advance = 4")
    second, real_read = threading.Thread(target=file.reload), settings_file.read_text

    def overtaken(*arguments):
        text = real_read(*arguments)
        monkeypatch.undo()
        path.write_text("max_auto_advance = 5")
        second.start()
        # It either ends here, or waits its turn.
        second.join(0.2)
        return text

    monkeypatch.setattr(settings_file, "read_text", overtaken)
    file.reload()
    second.join()
    assert file.values.max_auto_advance == 5
