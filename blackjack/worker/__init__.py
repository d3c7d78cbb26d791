"""The worker process, which alone imports NumPy, Matplotlib and Pillow."""
