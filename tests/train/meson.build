c_tests += {'name': 'training', 'sources': files('test-training.c')}
python_tests += {'name': 'train-command', 'script': files('test_train.py')}
