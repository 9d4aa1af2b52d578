# Builds each installer on its own system, installs it, runs the self-test, and keeps it as an artifact.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  installer:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux, runner: ubuntu-24.04 }
          - { target: windows, runner: windows-2025 }
          - { target: macos, runner: macos-15 }
          - { target: macos-intel, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - name: Install NSIS
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          choco install nsis --yes --no-progress
          Add-Content $env:GITHUB_PATH "${env:ProgramFiles(x86)}\NSIS"

      - name: Build
        run: python installer/launch.py build ${{ matrix.target }}

      - name: Install, self-test and remove
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb ./dist/*.deb
          xvfb-run --auto-servernum archclust --self-test
          archclust-cli --help
          sudo apt-get remove --yes archclust
          tar -xf dist/*.tar.xz -C "$RUNNER_TEMP"
          xvfb-run --auto-servernum "$RUNNER_TEMP/archclust/archclust" --self-test

      - name: Install, self-test and remove
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          $folder = "$env:LOCALAPPDATA\Programs\ArchClust"
          Start-Process (Get-Item dist\*-setup.exe).FullName /S -Wait
          & "$folder\archclust.cmd" --self-test
          & "$folder\archclust-cli.cmd" --help
          Start-Process "$folder\uninstall.exe" /S -Wait
          if (Test-Path "$folder\python") { throw "The uninstaller left the program behind." }

      - name: Install and self-test
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/volume"
          cp -R "$RUNNER_TEMP/volume/ArchClust.app" /Applications
          hdiutil detach "$RUNNER_TEMP/volume"
          /Applications/ArchClust.app/Contents/MacOS/archclust --self-test
          /Applications/ArchClust.app/Contents/Resources/archclust-cli --help
          codesign --verify /Applications/ArchClust.app

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/*
          compression-level: 0
          if-no-files-found: error
