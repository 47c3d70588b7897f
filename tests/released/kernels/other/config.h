constant int in_other = 1;
