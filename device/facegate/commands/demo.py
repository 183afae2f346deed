from pathlib import Path

import click


@click.command()
@click.option("--dashboard", is_flag=True, help="Then keep travellers coming, and show them on the dashboard.")
def demo(dashboard: bool) -> None:
    """Send a simulated person, a mask and a print through the service.

    It needs no camera and no broker, and writes facegate-demo.png.
    """
    import logging

    from facegate.demo import run_demo

    logging.getLogger("facegate").setLevel(logging.ERROR)  # the subscriber shows the alerts
    run_demo(Path("facegate-demo.png"), dashboard=dashboard)
