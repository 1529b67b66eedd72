from PyInstaller.utils.hooks import collect_data_files, collect_submodules

datas = collect_data_files("vereda")
hiddenimports = collect_submodules("vereda.formats")  # readers are imported by name
# A wheel's kernels are compiled already. An editable install has none, and must bring Numba along.
excludedimports = ["numba"] if any(file.endswith(".kernel") for file, _ in datas) else []
