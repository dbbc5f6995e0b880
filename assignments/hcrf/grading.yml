# 100 points and 20 bonus. To use it, copy this file and the viewer to a folder of your own, and run
# `checker release` there. That makes your class's secret seed, and the contests' data from it.
title: EM, tied HMMs and a hidden CRF

exercises:
  hw-em:  # 30
    gmm1d_expected_loglik: 3
    gmm1d_m_step: {pi: 6, mu: 6, sigma: 6}
    gmm1d_e_step: 9
  hw-tied-hmm:  # 25
    tied_hmm_parameter_count: 5
    tied_hmm_e_step: 10
    tied_hmm_m_step: 10
  hw-hcrf:  # 35
    hcrf_objective: {L: 10, grad: 5}
    hcrf_train: 10
    hcrf_predict: 5
    hcrf_evaluate: 5
  hw-hcrf-contest:  # 10
    gestures_3: 10

bonus:
  hw-hcrf-contest:
    gestures_3: 10
    gestures_20: 10

manual:
  # The code earns all 100 points. To give marks for the written work, move some of them here.
  written_answers:
    points: 0
    file: answers.pdf
    prompt: >-
      Write up your derivations, and your results on the validation data. Put all your files in a
      folder named ID_First_Last, and zip it as ID_First_Last.zip.

starter: [hcrf_features, hcrf_forward_backward, hcrf_log_partition]
data: [skeleton_viewer.py]
